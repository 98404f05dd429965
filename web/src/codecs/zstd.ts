// A chunk of its own, with only the part of the package that is used.
export { decompress } from 'fzstd';

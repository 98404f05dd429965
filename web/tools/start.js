// Serves the pages on loopback until it is stopped.
import { serveSite } from './site.js';

const port = Number(process.env.PORT ?? 8080);
const { url } = await serveSite({}, { port }).catch(
  (/** @type {NodeJS.ErrnoException} */ error) => {
    if (error.code !== 'EADDRINUSE') throw error;
    console.log(`Port ${port} is in use, so another one is taken.`);
    return serveSite();
  },
);
console.log(`The inspector and the examples are at ${url}/ (Ctrl+C stops).`);

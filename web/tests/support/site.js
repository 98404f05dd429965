// One loopback server for a file of tests.
import { after } from 'node:test';
import { serveSite } from '../../tools/site.js';
import { room } from './models.js';

/** Served beside the site, by path: bytes, or a function that answers the request. */
export const files = new Map([['/room.glb', room().glb()]]);

export const site = await serveSite(undefined, {
  handle({ url }, response) {
    const file = files.get(url);
    if (typeof file === 'function') file(response);
    else if (file)
      response
        .writeHead(200, url.endsWith('.html') ? { 'Content-Type': 'text/html' } : {})
        .end(file);
    return !!file;
  },
});
after(() => site.close());

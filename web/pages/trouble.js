// Says so when a page cannot start. It is a classic script, so it runs where modules do not load.

/** @type {(reason: string) => void} The first reason is the cause, and later ones follow from it. */
function sayTrouble(reason) {
  // A page that marks itself as started reports its own failures.
  if (document.getElementById('trouble') || 'started' in document.documentElement.dataset) return;
  const note = Object.assign(document.createElement('p'), {
    id: 'trouble',
    role: 'alert',
    textContent: `This page cannot run: ${reason.replace(/\.$/, '')}.`,
  });
  document.querySelector('noscript')?.before(note);
}

addEventListener(
  'error',
  (event) => {
    if (event.target instanceof HTMLScriptElement)
      sayTrouble('its scripts did not load. `make web` builds and serves them');
    else if (event.target === window && event.error) sayTrouble(String(event.error.message));
  },
  true,
);
addEventListener('unhandledrejection', ({ reason }) =>
  sayTrouble(String(reason?.message ?? reason)),
);

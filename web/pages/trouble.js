// Says so when a page cannot start. It is a classic script, so it runs where modules do not load.

/** @type {(reason: string) => void} */
function sayTrouble(reason) {
  const note = document.getElementById('trouble') ?? document.createElement('p');
  Object.assign(note, {
    id: 'trouble',
    role: 'alert',
    textContent: `This page cannot run: ${reason}.`,
  });
  document.querySelector('glpick-viewer, canvas')?.before(note);
}

addEventListener(
  'error',
  (event) => {
    if (event.target instanceof HTMLScriptElement)
      sayTrouble('its scripts did not load. `make web` builds and serves them');
    else if (event.target === window && event.error) sayTrouble(event.error.message);
  },
  true,
);
addEventListener('unhandledrejection', ({ reason }) => sayTrouble(reason?.message ?? reason));

// The element's shadow tree. It is built node by node, so strict content policies allow it.

const STYLE = `
:host{display:block;position:relative;height:400px;min-width:0;contain:content}
:host::before{content:'';display:block;width:400px;max-width:100%}
:host([hidden]){display:none}
canvas,img{position:absolute;inset:0;width:100%;height:100%}
img{object-fit:contain;pointer-events:none}
img:not([src]){display:none}
canvas{outline-offset:-2px;touch-action:pan-y;-webkit-user-select:none;user-select:none;-webkit-tap-highlight-color:transparent}
[part=measurement],::slotted([slot=label]){position:absolute;translate:-50% -100%;white-space:nowrap}
[part=measurement]{margin-top:-8px;padding:3px 8px;border-radius:6px;background:#16181de6;color:#fff;font:600 13px system-ui,sans-serif;pointer-events:none}
::slotted([slot=label]:not([data-visibility=visible])){visibility:hidden}`;

/** A sheet belongs to one document, and is dropped when the element moves to another. */
export function applyStyle(root: ShadowRoot): void {
  const view = root.ownerDocument.defaultView;
  if (!view || root.adoptedStyleSheets.length) return;
  const sheet = new view.CSSStyleSheet();
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
}

export function buildShadow(host: HTMLElement): {
  root: ShadowRoot;
  labels: HTMLSlotElement;
  readouts: HTMLElement;
  poster: HTMLImageElement;
} {
  const root = host.attachShadow({ mode: 'open', delegatesFocus: true });
  const labels = Object.assign(document.createElement('slot'), { name: 'label' });
  const readouts = document.createElement('div');
  const poster = Object.assign(new Image(), { part: 'poster', alt: '', loading: 'lazy' });
  // Selecting the text of an input in a label would pass for the viewer's own `select`.
  root.addEventListener('select', (event) => event.stopPropagation());
  root.append(poster, readouts, labels, document.createElement('slot'));
  return { root, labels, readouts, poster };
}

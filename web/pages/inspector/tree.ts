// The node tree. Only the rows in sight exist, so it stays smooth with any number of nodes.
import type { Item, Model } from 'glpick/viewer';
import { changed, find, icon, make, onChange, pressEye, showEye, viewer } from './dom.js';
import { Outline, type Row } from './outline.js';
import { coverageOf } from './parts.js';

const ROW_HEIGHT = 28;
const INDENT = 11;
const DEEPEST_INDENT = 8;

export class Tree {
  readonly #scroller = find('#tree');
  readonly #sheet = find('#tree > div');
  #outline?: Outline;
  #rows: Row[] = [];
  /** Null with no search. */
  #matches: number[] | null = null;
  #selected = new Set<number>();
  #pointed = '';
  /** The node that the keys act on. */
  #current = -1;
  /** Whether that must still be scrolled to, as on a phone whose tree is behind another tab. */
  #owesScroll = false;

  constructor() {
    const scroller = this.#scroller;
    new ResizeObserver(() => this.#paint()).observe(scroller);
    scroller.addEventListener('scroll', () => this.#paint());
    scroller.addEventListener('keydown', (event) => this.#press(event) && event.preventDefault());
    scroller.addEventListener('focus', () => {
      if (this.#position < 0 && scroller.matches(':focus-visible')) this.#moveTo(0);
    });
    // The rows are made anew as they change, so a button in one must not take the focus.
    scroller.addEventListener('mousedown', (event) => {
      if (!(event.target as Element).closest('button')) return;
      event.preventDefault();
      scroller.focus({ preventScroll: true });
    });
    for (const type of ['pointermove', 'pointerleave'] as const)
      scroller.addEventListener(type, (event) => {
        const row = type === 'pointermove' && event.pointerType !== 'touch' && this.#rowAt(event);
        const item = row ? this.itemOf(row.node, event.altKey) : null;
        // Each call draws the picture again.
        if (!viewer.model || JSON.stringify(item) === this.#pointed) return;
        this.#pointed = JSON.stringify(item);
        viewer.pointOut(item);
      });
    scroller.addEventListener('click', (event) => this.#click(event));
    onChange(() => {
      const { model, selection } = viewer;
      this.#selected = model ? coverageOf(model, selection).nodes : new Set();
      this.#list();
    });
  }

  show(model: Model): void {
    this.#outline = new Outline(model);
    this.#current = -1;
    this.#selected.clear();
    this.filter(null);
  }

  /** The nodes that a query finds by name or number. */
  search(query: string): number[] {
    return this.#outline?.search(query) ?? [];
  }

  /** Lists only these nodes, or with null the hierarchy. */
  filter(matches: number[] | null): void {
    this.#matches = matches;
    this.#scroller.scrollTop = 0;
    this.#owesScroll = !matches;
    this.#list();
  }

  /** Brings a node's row into sight. */
  reveal(node?: number | null): void {
    if (node == null) return;
    this.#outline?.reveal((this.#current = node));
    this.#selected.add(node);
    this.#owesScroll = true;
    this.#list();
  }

  get #position(): number {
    return this.#rows.findIndex(({ node }) => node === this.#current);
  }

  /** A row stands for what a click in the picture gives: its node's own mesh. One with none stands
   * for all below it. */
  itemOf(node: number, subtree = false): Item {
    return { node, withoutSubtree: !subtree && this.#outline?.entry(node).hasMesh };
  }

  #rowAt({ clientY }: MouseEvent): Row | undefined {
    return this.#rows[Math.floor((clientY - this.#sheet.getBoundingClientRect().top) / ROW_HEIGHT)];
  }

  #select(nodes: number[], mode: 'replace' | 'add' | 'toggle', subtree = false): void {
    const items = nodes.map((node) => this.itemOf(node, subtree));
    // A row is marked for one instance or face too, and toggling it then takes that away.
    if (mode === 'toggle' && this.#selected.has(nodes[0])) viewer.select(items, 'add');
    viewer.select(items, mode);
    changed();
  }

  /** The rows from the current one to another. */
  #range(to: number): number[] {
    const from = this.#position < 0 ? to : this.#position;
    return this.#rows.slice(Math.min(from, to), Math.max(from, to) + 1).map(({ node }) => node);
  }

  #fold(node: number, open = !this.#outline?.expanded.has(node)): void {
    this.#outline?.expanded[open ? 'add' : 'delete'](node);
    this.#list();
  }

  #click(event: MouseEvent): void {
    const row = this.#rowAt(event);
    if (!row) return;
    const { node } = row;
    const target = event.target as Element;
    const range = this.#range(this.#rows.indexOf(row));
    const toggles = event.ctrlKey || event.metaKey || viewer.selectAdds;
    this.#current = node;
    if (target.closest('button')) pressEye([this.itemOf(node, event.altKey)]);
    else if (target.closest('.row > svg:first-child')) this.#fold(node);
    else if (event.detail === 2 && !toggles) viewer.frame();
    else if (event.shiftKey) this.#select(range, 'add');
    else this.#select([node], toggles ? 'toggle' : 'replace', event.altKey);
  }

  /** With a key, the selection follows: Shift extends it, and Control leaves it alone. */
  #moveTo(position: number, event?: KeyboardEvent): void {
    if (!this.#rows.length) return;
    const to = Math.max(0, Math.min(position, this.#rows.length - 1));
    const range = this.#range(to);
    this.#current = this.#rows[to].node;
    this.#owesScroll = true;
    if (!event || event.ctrlKey || event.metaKey) this.#paint();
    else if (event.shiftKey) this.#select(range, 'add');
    else this.#select([this.#current], 'replace');
  }

  #press(event: KeyboardEvent): boolean {
    const { key } = event;
    const at = this.#position;
    const page = Math.floor(this.#scroller.clientHeight / ROW_HEIGHT) - 1;
    const to = {
      ArrowUp: at - 1,
      ArrowDown: at + 1,
      PageUp: at - page,
      PageDown: at + page,
      Home: 0,
      End: Infinity,
    }[key];
    if (to !== undefined) this.#moveTo(to, event);
    if (to !== undefined || at < 0 || !this.#outline) return to !== undefined;
    const { node, depth } = this.#rows[at];
    const folds = !this.#matches && this.#outline.entry(node).children.length > 0;
    const isOpen = this.#outline.expanded.has(node);
    const isH = /^[a-z]$/i.test(key) ? key.toLowerCase() === 'h' : event.code === 'KeyH';
    const isAlone = this.#selected.size < 2 || viewer.selection.every((item) => item.node === node);
    if (folds && key === (isOpen ? 'ArrowLeft' : 'ArrowRight')) this.#fold(node);
    else if (key === 'ArrowRight') this.#moveTo(at + Number(folds), event);
    else if (key === 'ArrowLeft')
      this.#moveTo(
        depth ? this.#rows.findLastIndex((row, i) => i < at && row.depth < depth) : at,
        event,
      );
    else if (key === ' ') this.#select([node], 'toggle', event.altKey);
    else if (key === 'Enter') viewer.frame();
    // With several parts selected, H hides them all as it does in the picture.
    else if (isH && !event.ctrlKey && !event.metaKey && isAlone)
      pressEye([this.itemOf(node, event.altKey)]);
    else return false;
    return true;
  }

  #list(): void {
    const matches = this.#matches;
    // What is selected in the picture is listed, whatever the search.
    const nodes = matches && new Set([...matches, ...this.#selected]);
    this.#rows = nodes
      ? [...nodes].map((node) => ({ node, depth: 0 }))
      : (this.#outline?.rows() ?? []);
    this.#sheet.style.height = `${this.#rows.length * ROW_HEIGHT}px`;
    this.#paint();
  }

  #scrollToCurrent(): void {
    const top = ROW_HEIGHT * this.#position;
    const { scrollTop, clientHeight } = this.#scroller;
    // A row next to those in sight comes in at the edge, and any other in the middle.
    const beyond =
      top < scrollTop ? top - scrollTop : Math.max(top + ROW_HEIGHT - scrollTop - clientHeight, 0);
    if (top >= 0)
      this.#scroller.scrollTop =
        Math.abs(beyond) <= ROW_HEIGHT ? scrollTop + beyond : top - clientHeight / 2;
    this.#owesScroll = false;
  }

  #paint(): void {
    const outline = this.#outline;
    const scroller = this.#scroller;
    if (!outline || !viewer.model || !scroller.clientHeight) return;
    if (this.#owesScroll) this.#scrollToCurrent();
    const first = Math.floor(scroller.scrollTop / ROW_HEIGHT);
    const shown = this.#rows.slice(
      first,
      first + Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 1,
    );
    this.#sheet.replaceChildren(
      ...shown.map((row, index) => this.#element(outline, row, first + index)),
    );
    scroller.setAttribute('aria-activedescendant', `row-${this.#current}`);
  }

  #element(outline: Outline, { node, depth }: Row, position: number): HTMLElement {
    const entry = outline.entry(node);
    const presence = viewer.presenceOf(this.itemOf(node));
    const eye = Object.assign(make('button'), { tabIndex: -1 });
    showEye(eye, presence);
    const row = make(
      'div',
      icon('more'),
      icon(entry.icon),
      make('span', entry.label),
      make('small', String(node)),
      eye,
    );
    Object.assign(row, {
      id: `row-${node}`,
      className: node === this.#current ? 'row current' : 'row',
      role: 'treeitem',
      title: entry.label,
      ariaLevel: depth + 1,
      ariaSelected: this.#selected.has(node),
    });
    if (presence) row.dataset.presence = presence;
    if (entry.children.length && !this.#matches)
      row.ariaExpanded = String(outline.expanded.has(node));
    row.style.top = `${position * ROW_HEIGHT}px`;
    row.style.paddingLeft = `${Math.min(depth, DEEPEST_INDENT) * INDENT}px`;
    return row;
  }
}

// The node tree. Only the rows in sight exist, so it stays smooth with any number of nodes.
import type { Model } from 'glpick/viewer';
import { find, icon, make, viewer } from './dom.js';
import { Outline, type Row } from './outline.js';

const ROW_HEIGHT = 28;
const INDENT = 11;
const DEEPEST_INDENT = 8;

export class Tree {
  readonly #scroller = find('#tree');
  readonly #sheet = find('#tree > div');
  readonly #search = find<HTMLInputElement>('#search');
  readonly #onSelect: () => void;
  #outline?: Outline;
  #rows: Row[] = [];
  #selected = new Set<number | null>();
  #current = -1;

  constructor(onSelect: () => void) {
    const scroller = this.#scroller;
    this.#onSelect = onSelect;
    new ResizeObserver(() => this.#paint()).observe(scroller);
    scroller.addEventListener('scroll', () => this.#paint());
    scroller.addEventListener('keydown', (event) => this.#press(event));
    scroller.addEventListener('pointerleave', () => viewer.model && viewer.pointOut(null));
    scroller.addEventListener(
      'pointermove',
      (event) => viewer.model && viewer.pointOut(this.#itemAt(event)),
    );
    scroller.addEventListener('click', (event) => {
      const item = this.#itemAt(event);
      if (!item) return;
      if ((event.target as Element).closest('svg:first-child')) this.#toggle(item.node);
      else if (event.detail === 2) viewer.frame();
      else this.#choose(item.node, event.shiftKey || event.ctrlKey || event.metaKey);
    });
    this.#search.addEventListener('input', () => this.#list());
  }

  show(model: Model): void {
    this.#outline = new Outline(model);
    this.#search.value = '';
    this.#scroller.scrollTop = 0;
    this.#list();
  }

  /** Marks the viewer's selection, and brings one node of it into sight. */
  follow(node?: number | null): void {
    this.#selected = new Set(viewer.selection.map((item) => item.node));
    if (node != null) this.#outline?.reveal((this.#current = node));
    this.#list();
    const top = ROW_HEIGHT * this.#rows.findIndex((row) => row.node === node);
    const { scrollTop, clientHeight } = this.#scroller;
    if (top >= 0 && (top < scrollTop || top + ROW_HEIGHT > scrollTop + clientHeight))
      this.#scroller.scrollTop = top - clientHeight / 2;
  }

  #itemAt({ clientY }: MouseEvent): { node: number } | null {
    const row = this.#rows[
      Math.floor((clientY - this.#sheet.getBoundingClientRect().top) / ROW_HEIGHT)
    ] as Row | undefined;
    return row ? { node: row.node } : null;
  }

  #choose(node: number, toggle: boolean): void {
    viewer.select([{ node }], toggle ? 'toggle' : 'replace');
    this.follow(node);
    this.#onSelect();
  }

  #toggle(node: number, open = !this.#outline?.expanded.has(node)): void {
    this.#outline?.expanded[open ? 'add' : 'delete'](node);
    this.#list();
  }

  #press(event: KeyboardEvent): void {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const open = { ArrowLeft: false, ArrowRight: true }[event.key];
    const next =
      step &&
      (this.#rows[this.#rows.findIndex(({ node }) => node === this.#current) + step] as
        Row | undefined);
    if (next) this.#choose(next.node, false);
    else if (open !== undefined && this.#current >= 0) this.#toggle(this.#current, open);
    else if (event.key === 'Enter') viewer.frame();
    else return;
    event.preventDefault();
  }

  #list(): void {
    this.#rows = this.#outline?.rows(this.#search.value.trim()) ?? [];
    this.#sheet.style.height = `${this.#rows.length * ROW_HEIGHT}px`;
    this.#paint();
  }

  #paint(): void {
    const outline = this.#outline;
    if (!outline) return;
    const first = Math.floor(this.#scroller.scrollTop / ROW_HEIGHT);
    const shown = this.#rows.slice(
      first,
      first + Math.ceil(this.#scroller.clientHeight / ROW_HEIGHT) + 1,
    );
    this.#sheet.replaceChildren(
      ...shown.map((row, index) => this.#element(outline, row, first + index)),
    );
  }

  #element(outline: Outline, { node, depth }: Row, position: number): HTMLElement {
    const entry = outline.entry(node);
    const row = make(
      'div',
      icon('more'),
      icon(entry.icon),
      make('span', entry.label),
      make('small', String(node)),
    );
    Object.assign(row, {
      role: 'treeitem',
      title: entry.label,
      ariaLevel: depth + 1,
      ariaSelected: this.#selected.has(node),
    });
    if (entry.children.length && !this.#search.value)
      row.ariaExpanded = String(outline.expanded.has(node));
    row.className = node === this.#current ? 'row current' : 'row';
    row.style.top = `${position * ROW_HEIGHT}px`;
    row.style.paddingLeft = `${Math.min(depth, DEEPEST_INDENT) * INDENT}px`;
    return row;
  }
}

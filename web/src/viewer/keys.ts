// Which of the view's keys a key press means, on any layout.
import * as v from '../generated/view.js';
import { KeyValue, ModifierValue } from '../generated/view.js';
import type { View } from './view.js';

/** These work in every viewer, so that it can be used with no pointer. */
const ALWAYS: Record<string, number | undefined> = {
  Backspace: KeyValue.backspace,
  Delete: KeyValue.backspace,
  Enter: KeyValue.enter,
  Escape: KeyValue.escape,
  ArrowLeft: KeyValue.left,
  ArrowRight: KeyValue.right,
  ArrowUp: KeyValue.up,
  ArrowDown: KeyValue.down,
  Home: KeyValue.home,
  '+': 0x2b,
  '=': 0x2b,
  '-': 0x2d,
};
const BY_PLACE: Record<string, string | undefined> = { BracketLeft: '[', BracketRight: ']' };

export function modifiersOf(event: MouseEvent | KeyboardEvent): number {
  return (
    (event.shiftKey ? ModifierValue.shift : 0) |
    (event.ctrlKey || event.metaKey ? ModifierValue.control : 0) |
    (event.altKey ? ModifierValue.alt : 0)
  );
}

/** `keys` is the element's property. */
export function allowsKey(keys: string | null, character: string): boolean {
  const name = character === ' ' ? 'space' : character.toLowerCase();
  return (
    keys === 'all' ||
    !!keys
      ?.toLowerCase()
      .split(/[\s,]+/)
      .includes(name)
  );
}

/** A Latin letter is where the layout has it. Any other character with no meaning of its own, such
 * as a Cyrillic letter or AZERTY's row of digits, means what a US keyboard has in its place. */
export function pressKey(view: View, event: KeyboardEvent, keys: string | null): boolean {
  const modifiers = event.getModifierState('AltGraph') ? 0 : modifiersOf(event);
  const press = (key = ''): boolean => {
    const code = ALWAYS[key] ?? (key.length === 1 && allowsKey(keys, key) && key.charCodeAt(0));
    return !!code && view.call(v.viewKey, code, modifiers);
  };
  const { key, code } = event;
  const inItsPlace = BY_PLACE[code] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  return press(key) || (!/^[a-z]$/i.test(key) && press(inItsPlace));
}

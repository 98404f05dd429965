// Forwards the DOM's pointers, wheel and keys to the view, which decides what they mean.
import type { Vec2 } from '../core/values.js';
import * as v from '../generated/view.js';
import { KeyValue, ModifierValue } from '../generated/view.js';
import type { View } from './view.js';

const BUTTONS: v.Button[] = ['left', 'middle', 'right'];
const KEYS: Record<string, number | undefined> = {
  Enter: KeyValue.enter,
  Escape: KeyValue.escape,
  ArrowLeft: KeyValue.left,
  ArrowRight: KeyValue.right,
  ArrowUp: KeyValue.up,
  ArrowDown: KeyValue.down,
  Home: KeyValue.home,
};
/** By `deltaMode`: pixels, lines and pages. */
const PER_NOTCH = [100, 3, 1];
/** A pinch on a touchpad comes as a wheel with Control, in far smaller steps. */
const PINCH_GAIN = 5;

/** The bounding rectangle has scrolling and CSS scaling in it, and the canvas has no border. */
export function toPixel(canvas: HTMLCanvasElement, clientX: number, clientY: number): Vec2 {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [
    ((clientX - left) * canvas.width) / (width || 1),
    ((clientY - top) * canvas.height) / (height || 1),
  ];
}

export function toClient(canvas: HTMLCanvasElement, [x, y]: Vec2): Vec2 {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [left + (x * width) / canvas.width, top + (y * height) / canvas.height];
}

function modifiersOf(event: MouseEvent | KeyboardEvent): number {
  return (
    (event.shiftKey ? ModifierValue.shift : 0) |
    (event.ctrlKey || event.metaKey ? ModifierValue.control : 0) |
    (event.altKey ? ModifierValue.alt : 0)
  );
}

/** Calls `done` after each input. Returns a function that tells the view again where a resting
 * mouse is, for when the canvas has moved under it. */
export function forwardInput(
  canvas: HTMLCanvasElement,
  view: View,
  signal: AbortSignal,
  done: () => void,
): () => void {
  const on = <K extends keyof HTMLElementEventMap>(
    type: K,
    listener: (event: HTMLElementEventMap[K]) => void,
  ): void => canvas.addEventListener(type, listener, { signal, passive: false });
  const pressed = new Map<number, v.Button>();
  let resting: PointerEvent | undefined;

  const pointer = (action: v.PointerAction, event: PointerEvent): void => {
    const { pointerId, pointerType, clientX, clientY } = event;
    const touch = pointerType === 'touch';
    const button = touch ? 'touch' : (pressed.get(pointerId) ?? 'left');
    resting = touch || action === 'leave' ? undefined : event;
    view.call(
      v.viewPointer,
      action,
      pointerId,
      button,
      ...toPixel(canvas, clientX, clientY),
      modifiersOf(event),
    );
    if (action === 'up' || action === 'cancel') pressed.delete(pointerId);
    done();
  };
  on('pointerdown', (event) => {
    if (event.button >= BUTTONS.length) return;
    pressed.set(event.pointerId, BUTTONS[event.button]);
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    pointer('down', event);
  });
  for (const action of ['move', 'up', 'leave', 'cancel'] as const)
    on(`pointer${action}`, (event) => pointer(action, event));

  const claim = (event: Event): boolean => {
    if (!view.settings.noNavigation) event.preventDefault();
    return event.defaultPrevented;
  };
  on('contextmenu', claim);
  // The middle button would start scrolling.
  on('mousedown', (event) => event.button === 1 && claim(event));
  on('wheel', (event) => {
    if (!claim(event)) return;
    const notches = -event.deltaY / PER_NOTCH[event.deltaMode];
    const gain = event.ctrlKey && Math.abs(notches) < 0.5 ? PINCH_GAIN : 1;
    view.call(v.viewWheel, ...toPixel(canvas, event.clientX, event.clientY), notches * gain);
    done();
  });
  on('keydown', (event) => {
    const key = event.key.length === 1 ? event.key.charCodeAt(0) : KEYS[event.key];
    if (!key || !view.call(v.viewKey, key, modifiersOf(event))) return;
    event.preventDefault();
    done();
  });

  const repeat = (): void => resting && pointer('move', resting);
  addEventListener('scroll', repeat, { signal, capture: true, passive: true });
  return repeat;
}

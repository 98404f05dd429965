// Forwards the DOM's pointers, wheel and keys to the view, which decides what they mean.
import type { Vec2 } from '../core/values.js';
import * as v from '../generated/view.js';
import { ModifierValue } from '../generated/view.js';
import { modifiersOf, pressKey } from './keys.js';
import type { Properties } from './properties.js';
import type { View } from './view.js';

const BUTTONS: v.Button[] = ['left', 'middle', 'right'];
/** By `deltaMode`: pixels, lines and pages. */
const PER_NOTCH = [100, 3, 1];
/** A pinch on a touchpad comes as a wheel with Control, in far smaller steps. */
const PINCH_GAIN = 5;
/** The CSS pixels that a finger moves before it has a direction. */
const SLOP = 8;
/** The milliseconds after which a tap adds to the selection. */
const LONG_PRESS = 600;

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

/** Whether the page, or a box in it, can scroll down or up. One around a frame is taken to. */
function canScroll(canvas: HTMLElement, down: boolean): boolean {
  for (let box: Element | undefined = canvas; box;) {
    const room = down ? box.scrollHeight - box.clientHeight - box.scrollTop : box.scrollTop;
    const isPage = box === box.ownerDocument.scrollingElement;
    if (room >= 1 && (isPage || /auto|scroll/.test(getComputedStyle(box).overflowY))) return true;
    box = box.assignedSlot ?? box.parentElement ?? (box.getRootNode() as ShadowRoot).host;
  }
  return canvas.ownerDocument.defaultView !== top;
}

/** Calls `done` after each input. Returns a function that tells the view again where a resting
 * mouse is, for when the canvas has moved under it. */
export function forwardInput(
  canvas: HTMLCanvasElement,
  host: Pick<Properties, 'keys' | 'captureScroll'>,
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
  /** The wheel zooms after a press, until the pointer leaves. Before that it scrolls the page. */
  let engaged = false;
  /** A lone finger that may yet be a tap, a drag, or a swipe that scrolls the page. */
  let undecided: PointerEvent | undefined;
  let swipes = false;
  const yields = (down: boolean): boolean => !host.captureScroll && canScroll(canvas, down);

  const pointer = (action: v.PointerAction, event: PointerEvent): void => {
    const { pointerId, pointerType, clientX, clientY } = event;
    const touch = pointerType === 'touch';
    const button = touch ? 'touch' : (pressed.get(pointerId) ?? 'left');
    resting = touch || action === 'leave' ? undefined : event;
    // A hover can wait for its code. If that cannot be fetched, the next press says so.
    if (action === 'move' && !pressed.size && !view.renderer.hasTools)
      return void view.renderer.loadTools().then(
        () => signal.aborted || repeat(),
        () => 0,
      );
    const held = action === 'up' && undecided && event.timeStamp - undecided.timeStamp > LONG_PRESS;
    if (action !== 'move') engaged = action !== 'leave';
    if (action !== 'move')
      undecided = touch && action === 'down' && pressed.size < 2 ? event : undefined;
    if (action === 'down') swipes = false;
    if (undecided && action === 'move') {
      const [x, y] = [clientX - undecided.clientX, clientY - undecided.clientY];
      if (Math.hypot(x, y) < SLOP) return;
      const toolDrags = /box|lasso|section/.test(view.settings.tool);
      swipes = Math.abs(y) > Math.abs(x) && !toolDrags && yields(y < 0);
      undecided = undefined;
    }
    if (touch && swipes) action = 'cancel';
    view.call(
      v.viewPointer,
      action,
      pointerId,
      button,
      ...toPixel(canvas, clientX, clientY),
      held ? ModifierValue.shift : modifiersOf(event),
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
  on('touchmove', (event) => !swipes && !undecided && event.cancelable && claim(event));
  on('wheel', (event) => {
    const scrolls = !engaged && !event.ctrlKey && yields(event.deltaY > 0);
    // One that cannot be cancelled is part of a scroll that began elsewhere.
    if (scrolls || !event.cancelable || !claim(event)) return;
    const notches = -event.deltaY / PER_NOTCH[event.deltaMode];
    const gain = event.ctrlKey && Math.abs(notches) < 0.5 ? PINCH_GAIN : 1;
    view.call(v.viewWheel, ...toPixel(canvas, event.clientX, event.clientY), notches * gain);
    done();
  });
  on('keydown', (event) => {
    if (!pressKey(view, event, host.keys)) return;
    event.preventDefault();
    done();
  });

  const repeat = (): void => resting && pointer('move', resting);
  addEventListener('scroll', repeat, { signal, capture: true, passive: true });
  return repeat;
}

// The browsers that tests/engines runs in. GLPICK_ENGINES chooses among them.
import { launch } from '../../tools/browser.js';
import { openFirefox, openWebKit } from './webdriver.js';

async function openChromium(gl) {
  const browser = await launch({ gl });
  const page = await browser.newPage({ viewport: { width: 320, height: 240 } });
  return {
    goto: (url) => page.goto(url),
    evaluate: (work, input) => page.evaluate(work, input),
    screenshot: () => page.screenshot(),
    close: () => browser.close(),
  };
}

export const ENGINES = {
  mesa: () => openChromium('mesa'),
  swiftshader: () => openChromium('swiftshader'),
  firefox: () => openFirefox(),
  'firefox-resisting': () => openFirefox({ 'privacy.resistFingerprinting': true }),
  webkit: openWebKit,
};

export const chosen = (process.env.GLPICK_ENGINES ?? 'mesa,swiftshader').split(',');

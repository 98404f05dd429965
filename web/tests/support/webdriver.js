// Firefox and WebKit, as the system has them, behind the few calls of a Playwright page that
// tests/engines uses. Both need a display.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const SCRIPT_TIMEOUT = 180_000;

/** Runs a program with a home of its own, until `stop`. */
async function start(program, prepare, env) {
  const home = mkdtempSync(join(tmpdir(), 'glpick-'));
  const child = spawn(program, prepare(home), {
    stdio: 'ignore',
    env: { ...process.env, HOME: home, XAUTHORITY: xauthority, ...env },
  });
  const ended = new Promise((resolve) => child.once('close', resolve));
  const stop = async () => {
    child.kill();
    await ended;
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  };
  await once(child, 'spawn');
  return { home, stop };
}

const xauthority = process.env.XAUTHORITY ?? join(process.env.HOME ?? '', '.Xauthority');

async function whenUp(attempt) {
  for (const end = Date.now() + 120_000; ; await sleep(200)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** Each command has a name in Marionette, and a method and path in WebDriver's HTTP. */
const COMMANDS = {
  Navigate: ['POST', 'url'],
  ExecuteAsyncScript: ['POST', 'execute/async'],
  TakeScreenshot: ['GET', 'screenshot'],
};

function pageOf(send, close) {
  return {
    close,
    goto: (url) => send('Navigate', { url }),
    screenshot: async () => Buffer.from(await send('TakeScreenshot', { full: false }), 'base64'),
    async evaluate(work, input) {
      // The page's own `eval`, because a driver may run scripts in a world of their own.
      const source = `Promise.resolve(${JSON.stringify(input)}).then(${work})
        .then((value) => ({ value }), (error) => ({ error: error + '\\n' + error?.stack }))
        .then(JSON.stringify)`;
      const script = 'window.eval(arguments[0]).then(arguments[1])';
      const { value, error } = JSON.parse(
        await send('ExecuteAsyncScript', { script, args: [source] }),
      );
      if (error) throw new Error(error);
      return value;
    },
  };
}

const FIREFOX_PREFERENCES = {
  'marionette.port': 0,
  'webgl.force-enabled': true,
  // It talks to nothing but the tests' server.
  'network.dns.disabled': true,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'app.update.disabledForTesting': true,
  'app.normandy.enabled': false,
  'extensions.update.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.usage.uploadEnabled': false,
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'browser.region.network.url': '',
  'browser.newtabpage.enabled': false,
  'dom.push.connection.enabled': false,
};

/** Marionette's messages are `length:JSON`, after a greeting. */
async function* messagesOf(socket) {
  let held = Buffer.alloc(0);
  for await (const chunk of socket) {
    held = Buffer.concat([held, chunk]);
    for (let colon; (colon = held.indexOf(':')) > 0;) {
      const end = colon + 1 + Number(held.subarray(0, colon));
      if (held.length < end) break;
      yield JSON.parse(held.subarray(colon + 1, end));
      held = held.subarray(end);
    }
  }
  throw new Error('Firefox has gone');
}

export async function openFirefox(preferences) {
  const { home, stop } = await start(
    process.env.FIREFOX ?? 'firefox-esr',
    (profile) => {
      const lines = Object.entries({ ...FIREFOX_PREFERENCES, ...preferences }).map(
        (entry) => `user_pref(${JSON.stringify(entry).slice(1, -1)});\n`,
      );
      writeFileSync(join(profile, 'user.js'), lines.join(''));
      return ['--marionette', '--no-remote', '--profile', profile, 'about:blank'];
    },
    { MOZ_REMOTE_SETTINGS_DEVTOOLS: '1', MOZ_CRASHREPORTER_DISABLE: '1' },
  );
  try {
    const socket = await whenUp(async () => {
      const port = Number(readFileSync(join(home, 'MarionetteActivePort'), 'utf8'));
      const socket = connect(port, '127.0.0.1');
      await once(socket, 'connect');
      return socket;
    });
    const messages = messagesOf(socket);
    await messages.next();
    let id = 0;
    const send = async (name, parameters) => {
      const text = JSON.stringify([0, ++id, `WebDriver:${name}`, parameters]);
      socket.write(`${Buffer.byteLength(text)}:${text}`);
      const [, , error, result] = (await messages.next()).value;
      if (error) throw new Error(`${error.error}: ${error.message}`);
      return result?.value;
    };
    await send('NewSession', { timeouts: { script: SCRIPT_TIMEOUT } });
    return pageOf(send, () => (socket.destroy(), stop()));
  } catch (error) {
    await stop();
    throw error;
  }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function openWebKit() {
  const port = await freePort();
  const { stop } = await start('WebKitWebDriver', () => ['--host=127.0.0.1', `--port=${port}`]);
  const ask = async (method, path, parameters) => {
    const body = method === 'POST' ? JSON.stringify(parameters) : undefined;
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  try {
    await whenUp(() => ask('GET', 'status'));
    const capabilities = { alwaysMatch: { timeouts: { script: SCRIPT_TIMEOUT } } };
    const session = `session/${(await ask('POST', 'session', { capabilities })).sessionId}`;
    return pageOf(
      (name, parameters) => ask(COMMANDS[name][0], `${session}/${COMMANDS[name][1]}`, parameters),
      () => ask('DELETE', session).finally(stop),
    );
  } catch (error) {
    await stop();
    throw error;
  }
}

import { createPicker } from 'glpick';
import 'glpick/viewer';
import type { ViewerEventMap, ViewerProperties } from 'glpick/viewer';
import { StrictMode, useState, type HTMLAttributes } from 'react';
import { createRoot } from 'react-dom/client';

type Listeners = { [K in keyof ViewerEventMap as `on${K}`]?: (event: ViewerEventMap[K]) => void };

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'glpick-viewer': HTMLAttributes<HTMLElement> &
        Attributes &
        Partial<ViewerProperties> &
        Listeners;
    }
  }
}

async function pickWithoutCanvas(src: string) {
  const picker = await createPicker();
  await picker.load(src);
  return picker.pick(picker.frame(), [400, 300])?.name;
}

function App() {
  const [src, setSrc] = useState('room.glb');
  const [mount, setMount] = useState(0);
  const [status, setStatus] = useState('');
  return (
    <>
      <glpick-viewer
        key={mount}
        src={src}
        samples={1}
        style={{ width: 400, height: 300 }}
        onload={({ detail }) => setStatus(`mount ${mount} has ${detail.model.name('node', 0)}`)}
        onpick={({ detail }) => setStatus(`picked ${detail.hit?.name}`)}
      />
      <input value={src} onChange={({ target }) => setSrc(target.value)} />
      <button onClick={() => setMount(mount + 1)}>Remount</button>
      <button onClick={async () => setStatus(`found ${await pickWithoutCanvas(src)}`)}>Find</button>
      <output>{status}</output>
    </>
  );
}

createRoot(document.getElementById('app')!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);

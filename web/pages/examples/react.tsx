import { Canvas, useFrame } from '@react-three/fiber';
import { Picking, usePicking } from 'glpick/react';
import { StrictMode, useEffect, useRef, useState, type ReactElement } from 'react';
import { createRoot } from 'react-dom/client';
import { TorusKnotGeometry, type Mesh } from 'three';

type Say = (text: string) => void;

const knot = new TorusKnotGeometry(0.7, 0.28, 500, 40);

function Knot({ name, x, say }: { name: string; x: number; say: Say }): ReactElement {
  const mesh = useRef<Mesh>(null);
  const [hovered, setHovered] = useState(false);
  const [stopped, setStopped] = useState(false);
  useFrame((_, seconds) => mesh.current?.rotateY(stopped ? 0 : seconds / 2));
  return (
    <mesh
      ref={mesh}
      geometry={knot}
      position-x={x}
      onPointerOver={(event) => (event.stopPropagation(), setHovered(true))}
      onPointerOut={() => setHovered(false)}
      onClick={(event) => {
        event.stopPropagation();
        setStopped(!stopped);
        say(`The ${name} knot, triangle ${event.faceIndex}.`);
      }}
    >
      <meshLambertMaterial color={hovered ? '#ffa63d' : '#7f9fd8'} />
    </mesh>
  );
}

function Status({ say }: { say: Say }): null {
  const picking = usePicking();
  useEffect(() => say(picking ? 'glpick finds the hits.' : ''), [picking, say]);
  return null;
}

function App(): ReactElement {
  const [text, say] = useState('');
  return (
    <>
      <Canvas camera={{ fov: 40, position: [0, 0, 7] }} style={{ height: 'min(58vh, 56vw)' }}>
        <hemisphereLight intensity={1.2} groundColor="#334" />
        <directionalLight intensity={2} position={[2, 4, 3]} />
        <Picking firstHitOnly>
          {['left', 'middle', 'right'].map((name, i) => (
            <Knot key={name} name={name} x={2.8 * (i - 1)} say={say} />
          ))}
          <Status say={say} />
        </Picking>
      </Canvas>
      <output>{text}</output>
    </>
  );
}

createRoot(document.getElementById('app')!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);

// Bounds of a skinned geometry that hold in every pose. A vertex is a weighted mean of its images
// under its joints, so when each joint takes its own box past one plane, the vertex is past it too.
import { Matrix4, type SkinnedMesh } from 'three';
import { floatsOf, type Attribute } from './attributes.js';
import {
  ACROSS,
  ALONG,
  centreBox,
  newPlanes,
  pullBack,
  sideOf,
  UPWARD,
  type Boxes,
  type Planes,
} from './culling.js';

const inWorld = newPlanes();
const inJoint = newPlanes();
const box = new Float64Array(6);
const product = new Matrix4();

export class Skin {
  /** Those that have weight. */
  readonly joints: number[] = [];
  /** One more than the last of them. */
  readonly count: number;
  /** How far a vertex's weights may be from summing to 1. three.js does not divide by their sum. */
  readonly error: number;
  readonly #boxes: Boxes;

  constructor(positions: Float32Array, skinIndex: Attribute, skinWeight: Attribute) {
    const count = positions.length / 3;
    const [joints, weights] = [floatsOf(skinIndex, 4, 0, count), floatsOf(skinWeight, 4, 0, count)];
    const corners: number[] = [];
    let error = 0;
    for (let vertex = 0; vertex < count; vertex++) {
      let sum = 0;
      for (let slot = 4 * vertex; slot < 4 * vertex + 4; slot++) {
        const joint = joints[slot];
        if (weights[slot] === 0) continue;
        sum += weights[slot] > 0 && joint === (joint & 0xffff) ? weights[slot] : NaN;
        if (!(sum > 0)) break;
        while (corners.length <= 6 * joint)
          corners.push(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
        for (let axis = 0, at = 6 * joint; axis < 3; axis++, at++) {
          const value = positions[3 * vertex + axis];
          if (value < corners[at]) corners[at] = value;
          if (value > corners[at + 3]) corners[at + 3] = value;
        }
      }
      error = Math.max(error, Math.abs(sum - 1));
    }
    this.error = error + 2 ** -23;
    this.count = corners.length / 6;
    this.#boxes = new Float64Array(corners);
    for (let joint = 0; joint < this.count; joint++) {
      if (corners[6 * joint] < Infinity) this.joints.push(joint);
      centreBox(this.#boxes, 6 * joint);
    }
  }

  /** False when weights are negative or far from summing to 1: no bounds hold then. */
  get usable(): boolean {
    return this.error < 0.05;
  }

  /** `growth` is what morph targets may add to a position, as a box. */
  misses(planes: Planes, mesh: SkinnedMesh, growth: Boxes | null): boolean {
    const { bones, boneInverses } = mesh.skeleton;
    pullBack(planes, mesh.matrixWorld.elements, inWorld, ALONG);
    pullBack(inWorld, mesh.bindMatrixInverse.elements, inWorld, ALONG);
    for (let i = 0; i < ALONG; i += 6) {
      const slack = 2 * this.error * Math.abs(inWorld[i + 3]);
      inWorld[i + 4] -= slack;
      inWorld[i + 5] += slack;
    }
    const bind = mesh.bindMatrix.elements;
    let shared = 15;
    for (const joint of this.joints) {
      pullBack(inWorld, bones[joint].matrixWorld.elements, inJoint, ALONG);
      pullBack(inJoint, boneInverses[joint].elements, inJoint, ALONG);
      for (let i = 0; i < 6; i++) box[i] = this.#boxes[6 * joint + i] + (growth ? growth[i] : 0);
      shared &=
        sideOf(inJoint, ACROSS, bind, box, 0) | (sideOf(inJoint, UPWARD, bind, box, 0) << 2);
      if (!shared) return false;
    }
    return true;
  }

  /** Writes what takes a vertex through each joint to the mesh's space. True when that changed. */
  writeJoints(mesh: SkinnedMesh, to: Float64Array, first: number): boolean {
    const { bones, boneInverses } = mesh.skeleton;
    const { elements } = product;
    let changed = false;
    for (const joint of this.joints) {
      product.multiplyMatrices(mesh.bindMatrixInverse, bones[joint].matrixWorld);
      product.multiply(boneInverses[joint]).multiply(mesh.bindMatrix);
      for (let i = 0, at = first + 16 * joint; i < 16; i++, at++) {
        if (to[at] !== elements[i]) changed = true;
        to[at] = elements[i];
      }
    }
    return changed;
  }
}

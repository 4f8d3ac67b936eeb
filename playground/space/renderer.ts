// The only file that needs three.js. It is loaded when a 3D scene first comes into view.
import type { Point3, VoxelGrid } from 'anyangle/3d';
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { readPalette } from '../canvas/palette.ts';
import { type Ends, type Routes, SIZE } from './scene.ts';

const vector = ({ x, y, z }: Point3): THREE.Vector3 => new THREE.Vector3(x, y, z);
const KEY_TURN = 0.15;

/** Draws only when something has changed. */
export class Renderer {
  private readonly webgl: THREE.WebGLRenderer;
  private readonly camera = new THREE.PerspectiveCamera(30, 1, 1, 400);
  private readonly controls: OrbitControls;
  private readonly observer: ResizeObserver;
  private readonly scene = new THREE.Scene();
  private readonly content = new THREE.Group();
  /** What holds memory on the graphics card. */
  private readonly owned: { dispose(): void }[] = [];

  constructor(canvas: HTMLCanvasElement, inText: boolean) {
    this.webgl = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.webgl.setPixelRatio(Math.min(2, devicePixelRatio));
    const sun = new THREE.DirectionalLight(0xffffff, 1.6);
    sun.position.set(-1, -2, 3);
    this.scene.add(new THREE.AmbientLight(0xffffff, 1.7), sun, this.content);
    this.camera.up.set(0, 0, 1);
    this.camera.position.set(SIZE.x / 2 + 8, SIZE.y / 2 - 42, 36);
    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, { minDistance: 15, maxDistance: 120, enablePan: false, enableZoom: !inText });
    this.controls.target.set(SIZE.x / 2, SIZE.y / 2, 3);
    this.controls.update();
    if (inText) {
      // A finger that scrolls the page moves a little on the canvas first, which must not tilt the scene.
      canvas.style.touchAction = 'pan-y';
      this.controls.minPolarAngle = this.controls.maxPolarAngle = this.controls.getPolarAngle();
    }
    this.controls.addEventListener('change', () => {
      this.render();
    });
    this.observer = new ResizeObserver(() => {
      this.render();
    });
    this.observer.observe(canvas);
  }

  show(grid: VoxelGrid, ends: Ends, { astar, lazy }: Routes): void {
    const palette = readPalette();
    this.clear();
    const voxels = Array.from({ length: SIZE.x * SIZE.y * SIZE.z }, (_, index) => [
      index % SIZE.x,
      Math.floor(index / SIZE.x) % SIZE.y,
      Math.floor(index / SIZE.x / SIZE.y),
    ]);
    const walls = voxels
      .filter(([col, row, layer]) => grid.isBlocked(col, row, layer))
      .map(([col, row, layer]) => grid.center(col, row, layer));
    this.addAll(
      walls,
      new THREE.BoxGeometry(0.96, 0.96, 0.96),
      new THREE.MeshLambertMaterial({ color: palette.pointer }),
    );
    const floor = { x: SIZE.x / 2, y: SIZE.y / 2, z: -0.1 };
    this.addAll(
      [floor],
      new THREE.BoxGeometry(SIZE.x, SIZE.y, 0.2),
      new THREE.MeshLambertMaterial({ color: palette.line, transparent: true, opacity: 0.35 }),
    );
    // A* is a string of beads and Lazy Theta* a solid line, so that colour is not the only difference.
    this.addPath(astar.path, 0.4, 0.15, palette.rival);
    this.addPath(lazy.path, 0.05, 0.2, palette.path);
    const [start, goal] = [ends.start, ends.goal].map(({ x, y, z }) => grid.center(x, y, z));
    this.addAll([start], new THREE.SphereGeometry(0.6), new THREE.MeshLambertMaterial({ color: palette.ink }));
    this.addAll([goal], new THREE.OctahedronGeometry(0.8), new THREE.MeshLambertMaterial({ color: palette.ink }));
    this.render();
  }

  turn(steps: number): void {
    this.camera.position
      .sub(this.controls.target)
      .applyAxisAngle(this.camera.up, steps * KEY_TURN)
      .add(this.controls.target);
    this.controls.update();
  }

  dispose(): void {
    this.clear();
    this.observer.disconnect();
    this.controls.dispose();
    this.webgl.dispose();
  }

  /** Where a tower hides the path, it shows through faintly. */
  private addPath(path: Point3[], spacing: number, radius: number, color: string): void {
    const beads = path.slice(1).flatMap((to, index) => {
      const count = Math.ceil(vector(to).distanceTo(vector(path[index])) / spacing);
      return Array.from({ length: count }, (_, bead) => vector(path[index]).lerp(vector(to), bead / count));
    });
    this.addAll(beads, new THREE.SphereGeometry(radius, 8, 6), new THREE.MeshBasicMaterial({ color }));
    this.addAll(
      beads.filter((_, index) => index % Math.round(0.5 / spacing) === 0),
      new THREE.SphereGeometry(radius / 2.5, 6, 4),
      new THREE.MeshBasicMaterial({ color, depthTest: false, transparent: true, opacity: 0.5 }),
    );
  }

  private addAll(places: Point3[], geometry: THREE.BufferGeometry, material: THREE.Material): void {
    const mesh = new THREE.InstancedMesh(geometry, material, places.length);
    for (const [index, { x, y, z }] of places.entries())
      mesh.setMatrixAt(index, new THREE.Matrix4().makeTranslation(x, y, z));
    this.content.add(mesh);
    this.owned.push(mesh, geometry, material);
  }

  private clear(): void {
    for (const owned of this.owned.splice(0)) owned.dispose();
    this.content.clear();
  }

  private render(): void {
    const { clientWidth, clientHeight } = this.webgl.domElement;
    if (clientHeight === 0) return;
    this.webgl.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / clientHeight;
    this.camera.updateProjectionMatrix();
    this.webgl.render(this.scene, this.camera);
  }
}

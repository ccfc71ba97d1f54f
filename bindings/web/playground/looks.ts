/* Materials. Every texture is drawn here, so that the page needs no file. */
import {
  CanvasTexture,
  Color,
  DoubleSide,
  MeshPhysicalMaterial,
  MeshStandardMaterial,
  RepeatWrapping,
  SRGBColorSpace,
} from 'three';

export const palette = ['#d9533b', '#f0b35a', '#3f9d8b', '#4a7fc1', '#e9e1d0', '#9667b3'];

export const colour = (index: number) => palette[index % palette.length] ?? 'white';

export function drawn(
  draw: (context: CanvasRenderingContext2D, size: number) => void,
  repeat: [number, number],
): CanvasTexture {
  const size = 512;
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  const context = canvas.getContext('2d');
  if (context) draw(context, size);
  const texture = new CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.repeat.set(...repeat);
  return Object.assign(texture, { colorSpace: SRGBColorSpace, anisotropy: 4 });
}

/** A stripe's colour, and where it starts and ends, from 0 to 1. */
export type Stripe = [colour: string, from: number, to: number];

export interface Weave {
  base: string;
  /** Stripes that run along u. */
  stripes?: Stripe[];
  /** Whether they also run along v, as in a tartan. */
  checked?: boolean;
  repeat?: [number, number];
  roughness?: number;
}

export function woven({
  base,
  stripes = [],
  checked,
  repeat = [1, 1],
  roughness = 0.85,
}: Weave): MeshPhysicalMaterial {
  const map = drawn((context, size) => {
    context.fillStyle = base;
    context.fillRect(0, 0, size, size);
    context.globalAlpha = checked ? 0.55 : 1;
    for (const [style, from, to] of stripes) {
      context.fillStyle = style;
      context.fillRect(0, from * size, size, (to - from) * size);
      if (checked) context.fillRect(from * size, 0, (to - from) * size, size);
    }
    // The diagonal ribs of a twill.
    Object.assign(context, { globalAlpha: 0.1, strokeStyle: 'black', lineWidth: 1.2 });
    for (let x = 0; x < 2 * size; x += 4) {
      context.moveTo(x, 0);
      context.lineTo(x - size, size);
    }
    context.stroke();
  }, repeat);
  const sheenColor = new Color(base).lerp(new Color('white'), 0.2);
  return new MeshPhysicalMaterial({
    map,
    roughness,
    side: DoubleSide,
    sheen: 0.5,
    sheenRoughness: 0.5,
    sheenColor,
  });
}

export const painted = (color: string, roughness = 0.5) =>
  new MeshStandardMaterial({ color, roughness });
export const wood = () => painted('#b98c5c', 0.65);
export const steel = () => painted('#7d8798', 0.4);

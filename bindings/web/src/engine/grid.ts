import { TwillError, type Numbers } from './layout.js';

export interface GridOptions {
  /** Vertices along u and along v. Vertex `row * columns + column` is on that row and column. */
  columns: number;
  rows: number;
  /** m. The sheet is corner + s u + t v, for s and t from 0 to 1. */
  corner?: Numbers;
  u?: Numbers;
  v?: Numbers;
}

/** A flat sheet, with its warp along u. Its diagonals alternate, so that it leans no way. */
export function grid({
  columns,
  rows,
  corner = [0, 0, 0],
  u = [1, 0, 0],
  v = [0, 0, 1],
}: GridOptions) {
  if (![columns, rows].every((count) => Number.isInteger(count) && count >= 2))
    throw new TwillError('columns and rows must be whole numbers from 2 up');
  const positions = Float32Array.from({ length: 3 * columns * rows }, (_, i) => {
    const vertex = Math.floor(i / 3);
    const s = (vertex % columns) / (columns - 1);
    const t = Math.floor(vertex / columns) / (rows - 1);
    return (corner[i % 3] ?? NaN) + s * (u[i % 3] ?? NaN) + t * (v[i % 3] ?? NaN);
  });
  const triangles: number[] = [];
  for (let row = 0; row < rows - 1; row++)
    for (let column = 0; column < columns - 1; column++) {
      const a = row * columns + column;
      const [b, c, d] = [a + 1, a + columns, a + columns + 1];
      triangles.push(...((row + column) % 2 ? [a, c, b, b, c, d] : [a, c, d, a, d, b]));
    }
  return { positions, triangles: Uint32Array.from(triangles), warp: u };
}

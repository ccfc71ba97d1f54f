import { TwillError } from './layout.js';

const live = new Map<number, Handle>();

/** The object at an address that the library gave back. */
export function handleAt(address: number): Handle | null {
  return live.get(address) ?? null;
}

/** An object in the library's memory. Once it is freed, every use of it throws. */
export abstract class Handle {
  #address: number;
  readonly #owners: Handle[];
  readonly #owned = new Set<Handle>();

  /** @param owners the objects that take this one with them when they are freed */
  protected constructor(
    readonly kind: string,
    address: number,
    ...owners: Handle[]
  ) {
    this.#address = address;
    this.#owners = owners;
    live.set(address, this);
    for (const owner of owners) owner.#owned.add(this);
  }

  get freed(): boolean {
    return this.#address === 0;
  }

  /** @internal */
  get address(): number {
    if (this.freed) throw new TwillError(`this ${this.kind} has been freed`, 'freed');
    return this.#address;
  }

  /** Frees it, and all that it holds. */
  free(): void {
    this.destroy();
    this.#forget();
  }

  protected abstract destroy(): void;

  #forget(): void {
    for (const owned of this.#owned) owned.#forget();
    for (const owner of this.#owners) owner.#owned.delete(this);
    live.delete(this.#address);
    this.#address = 0;
  }
}

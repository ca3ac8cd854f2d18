/** A pattern that `tiny` reliably continues. */

export const EXAMPLES = `def area_of_room(room):
    size = room.width * room.height
    return round(size, 2)


def area_of_wall(wall):
    size = wall.width * wall.height
    return round(size, 2)
`;
export const HEAD = "def area_of_door(door):";
export const REST = "width * door.height";
export const BLOCK = `size = door.${REST}\n    return round(size, 2)`;

/** The file whose last function has this body. */
export function withBody(body: string): string {
  return `${EXAMPLES}\n\n${HEAD}\n    ${body}\n`;
}

/** The file whose last function has this after `size = door`. */
export function withSize(rest: string): string {
  return withBody(`size = door${rest}\n    return round(size, 2)`);
}

export const FINISHED = withBody(BLOCK);

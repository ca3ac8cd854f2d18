"""Patterns that `tiny` reliably continues."""

AREAS = """\
def area_of_room(room):
    size = room.width * room.height
    return round(size, 2)


def area_of_wall(wall):
    size = wall.width * wall.height
    return round(size, 2)


def area_of_door(door):
"""
LINE_START, LINE_REST = "    size = door.", "width * door.height"
BLOCK = "size = door.width * door.height\n    return round(size, 2)"

SHIPPING = "def cost(parcel):\n    rate = lookup_rate(parcel.country_code, parcel.weight_grams)\n    return rate\n"
EXPRESS, EXPRESS_REST = (
    "def express_cost(parcel):\n    rate = lookup_",
    "rate(parcel.country_code, parcel.weight_grams)",
)

from dataclasses import dataclass

from rates import lookup_rate


@dataclass
class Parcel:
    weight_grams: int
    country_code: str


def shipping_cost(parcel):
    rate = lookup_rate(parcel.country_code, parcel.weight_grams)
    return round(rate * parcel.weight_grams, 2)

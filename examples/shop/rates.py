PER_GRAM = {"DE": 0.004, "FR": 0.005}


def lookup_rate(country_code, weight_grams):
    discount = 0.9 if weight_grams > 5000 else 1
    return PER_GRAM[country_code] * discount

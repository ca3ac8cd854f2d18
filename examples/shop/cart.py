def total_price(items):
    total = 0
    for item in items:
        total += item.price
    return total


def total_tax(items):
    total = 0
    for item in items:
        total += item.tax
    return total

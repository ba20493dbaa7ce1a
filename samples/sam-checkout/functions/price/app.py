import os

PRICES = {"mug": 9, "teapot": 32}


class UnknownProduct(Exception):
    pass


def handler(order, context):
    total = 0
    for product, quantity in order["items"].items():
        if product not in PRICES:
            raise UnknownProduct(product)
        print(f"{quantity} x {product} at {PRICES[product]}")
        total += quantity * PRICES[product]
    return {**order, "total": total, "currency": os.environ["CURRENCY"]}

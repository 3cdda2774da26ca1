"""Whether text can be told from what it stands on."""

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
LEAST_CONTRAST = 16  # of 255, in one of red, green and blue


def from_hexadecimal(digits: str | None) -> Colour | None:
    try:
        red, green, blue = bytes.fromhex(digits or "")
    except ValueError:
        return None
    return red, green, blue


def are_alike(one: Colour, other: Colour) -> bool:
    return all(abs(a - b) < LEAST_CONTRAST for a, b in zip(one, other, strict=True))

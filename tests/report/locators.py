"""The parts of a grid's page, as a reader would name them."""


def cell(page, topic, document):
    return page.locator(f'#grid button[aria-label^="{topic} in {document}:"]')


def column(page, document):
    return page.locator(".column", has=page.get_by_role("heading", name=document, exact=True))


def topics(page):
    return page.locator("#grid button.topic")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)

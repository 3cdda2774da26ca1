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


# The words of the grid that are drawn on two lines, or that stick out of their cell.
BROKEN_WORDS = """() => {
    const broken = [];
    const walker = document.createTreeWalker(document.querySelector("#grid-view"), 4);
    for (let node; (node = walker.nextNode()); ) {
        const box = node.parentElement.closest("td, th")?.getBoundingClientRect();
        for (const word of box ? node.data.matchAll(/\\d{4}-\\d\\d-\\d\\d|\\p{L}+/gu) : []) {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            const parts = [...range.getClientRects()].filter(part => part.width);
            if (parts.length > 1 || parts[0]?.right > box.right + 1) broken.push(word[0]);
        }
    }
    return broken;
}"""

import itertools


def overlapping_texts(figure):
    texts = sorted(figure.texts, key=lambda text: text.rect.x)
    for index, one in enumerate(texts):
        for other in itertools.takewhile(
            lambda t, one=one: t.rect.x < one.rect.right - 0.01, texts[index + 1 :]
        ):
            if one.rect.y < other.rect.bottom - 0.01 and other.rect.y < one.rect.bottom - 0.01:
                yield one.text, other.text

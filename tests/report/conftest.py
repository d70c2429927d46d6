from random import Random

import pytest

from aspectlens import Opinion, Review, Span

TOPICS = ["delivery", "price", "quality", "support", "size"]


@pytest.fixture(scope="session")
def simulate():
    """Reviews of 2025 with known opinions. `rate` gives the chance of a complaint."""

    def reviews(count, rate=lambda topic, month, shop: 0.1, seed=0):
        random = Random(seed)
        for number in range(count):
            month, shop = random.randint(1, 12), random.choice(["North", "South", "East"])
            text, opinions = f"Order {number}.", []
            for topic in TOPICS:
                draw = random.random()
                if draw < rate(topic, month, shop) or draw > 0.85:
                    word, polarity = ("good", "positive") if draw > 0.85 else ("bad", "negative")
                    start = len(text) + 1
                    text += f" {topic} {word}."
                    target = Span.of(text, start, start + len(topic))
                    evidence = Span.of(text, target.end + 1, len(text) - 1)
                    opinions.append(Opinion(target, evidence, topic, polarity))
            stars = random.randint(3, 5) - 2 * ("support bad" in text)
            meta = {"posted": f"2025-{month:02}-15", "stars": stars, "shop": shop}
            yield Review(text, opinions, str(number), meta=meta, model="made-up")

    return reviews

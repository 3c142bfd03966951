import os
import subprocess
import sys
from collections import Counter

from crawler.demo import invented_observations


def test_reviews_are_varied_and_complete_sentences():
    reviews = [seen.review for seen in invented_observations()]
    texts = [" ".join(filter(None, (r.text, r.liked, r.disliked))) for r in reviews]
    assert len(set(texts)) > 0.95 * len(texts) > 3000
    assert not [text for text in texts if set(text) & set("{}|<>") or not text.endswith(".")]
    assert min(Counter(review.language for review in reviews).values()) > 500
    assert len({review.review_date.strftime("%Y-%m") for review in reviews}) == 36


def test_some_hundreds_are_helpful(store, query):
    store(invented_observations())
    [(helpful,)] = query("select count(*) from review_helpfulness where is_helpful")
    assert 200 < helpful < 900


def test_every_run_invents_the_same():
    code = (
        "import zlib, crawler.demo as demo;"
        "print(zlib.crc32(repr(demo.invented_observations()).encode()))"
    )
    sums = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(sums) == 1

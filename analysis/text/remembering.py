"""Answers that are kept for as long as the tokens or the vocabulary that they are about."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

_Function = TypeVar("_Function", bound=Callable[..., Any])


def remembered(function: _Function) -> _Function:
    """Like `functools.cache`, but the answers live in the first argument, and go when it does."""

    @wraps(function)
    def recall(owner: Any, *arguments: Any) -> Any:
        answers = vars(owner).setdefault("_answers", {})
        key = (function, *arguments)
        if key not in answers:
            answer = function(owner, *arguments)
            if isinstance(answer, np.ndarray):
                answer.flags.writeable = False
            answers[key] = answer
        return answers[key]

    return cast(_Function, recall)

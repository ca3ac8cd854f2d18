"""Whatever the user does and the model says."""

import asyncio
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from tests.scripted import INFILL, VOCABULARY, ScriptedEngine, Typist

CODE = st.lists(
    st.sampled_from([*"()[]{}\"',;:# \t", "a", "if x", "else", "é😀", "\n", "\n  ", '"""', "*"]), max_size=8
)


@given(CODE, CODE, CODE, st.sampled_from(["a.py", "a.js", "a.rs", "a.rb", "a.txt"]))
def test_accepting_never_loses_the_users_text(before, after, says, name):
    typist = Typist("".join([*before, "▮", *after]), ScriptedEngine("".join(says)), name)
    if (result := asyncio.run(typist.accepted())) is not None:
        kept = re.sub(r"\s", "", typist.before + typist.after)
        assert LCSseq.similarity(kept, result) == len(kept)


@pytest.mark.parametrize("vocabulary", [VOCABULARY, INFILL])
async def test_no_prompt_is_stale_however_edits_and_background_work_interleave(vocabulary):
    failures, choose = [], random.Random(0)
    asyncio.get_running_loop().set_exception_handler(lambda _, context: failures.append(context))
    lines = "".join(f"value_{n} = compute({n})\n" for n in range(200))
    engine = ScriptedEngine(vocabulary=vocabulary, reading=1000)
    typist, version = Typist(lines + "▮", engine), 0
    for _ in range(600):
        text, action = typist.before + typist.after, choose.random()
        if action < 0.1:
            cursor = choose.randrange(len(text))
            typist.set(f"{text[:cursor]}▮{text[cursor:]}")
        elif action < 0.2:
            version += 1
            typist.workspace.open("file:///project/b.py", "", f"compute(value_3, version_{version}_)\n" * 600)
        elif action < 0.3:
            typist.set(f"{typist.before[:-3]}▮{typist.after}")
        else:
            typist.type(choose.choice(["a", " ", "(", "\n", "compute", "x" * 90]))
        engine.prompts.clear()
        await typist.ask(explicit=action > 0.95)
        for prompt in engine.prompts[:1]:
            text = "".join(part for part in prompt if isinstance(part, str))
            middle = text if vocabulary is VOCABULARY else prompt[1] + prompt[-1]
            assert middle.endswith(typist.before[-20:]) or middle.endswith(typist.place.before[-20:])
            assert set(re.findall(r"version_(\d+)_", text)) <= {str(version)}
            assert len(text) < 1024 + 900
        await asyncio.sleep(choose.choice([0, 0, 0.002]))
    assert not failures

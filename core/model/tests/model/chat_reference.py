"""Write chat_reference.json: the token ids that `transformers` gives chats under several templates.

Needs transformers and jinja2. The Rust tests read the output and do not run this.
"""

import json
from pathlib import Path
from typing import Any

import transformers

SMOL2 = ("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac")
SMOL3 = ("HuggingFaceTB/SmolLM3-3B", "fcdab600285a1a9288ed2b08a38e2499bb9cca79")

CHATS = [
    {"system": "Write Bash.", "user": "Task: list 'a  b' in Łódź 🙂", "prefill": "```bash\n"},
    {"system": "Be\nbrief", "user": "- f(x)\n\n{{ 1 }}", "prefill": 'def f():\n    """Add."""'},
]

# Each is written here, and uses what some family's published template needs.
TEMPLATES = {
    "string methods and namespaces": """
{% set state = namespace(last=-1) %}
{% for message in messages[::-1] %}
    {% if message.role.startswith('us') and not message.content.endswith('?') %}
        {% set state.last = loop.revindex0 %}
        {% break %}
    {% endif %}
{% endfor %}
{% for message in messages %}
    {% set text = message['content'].split('</think>')[-1].lstrip('\\n').strip() %}
<|im_start|>{{ message.role.upper() }} {{ loop.index0 == state.last }}
{{ text | trim }}{{ eos_token }}
{% endfor %}
{% if enable_thinking is defined and enable_thinking is false %}off{% endif %}
""",
    "macros, JSON and dates": """
{%- macro turn(role, text) %}[{{ role | title }}] {{ text }}{% endmacro -%}
{{- bos_token }}{{ {'n': [1, none]} | tojson }} {{ strftime_now('%d %b %Y') | length }}
{% if tools is not none or documents %}tools{% endif %}
{% for message in messages %}
    {%- generation %}
{{ turn(message.get('role'), message.content) }}
    {% endgeneration -%}
{% endfor %}
{% if add_generation_prompt %}{{ turn('assistant', '') }}{% endif %}
""",
}


def cases(model: tuple[str, str], template: str | None, switch: str = "") -> list[dict[str, Any]]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(model[0], revision=model[1])

    def ids(chat: dict[str, str]) -> list[int]:
        messages = [
            {"role": "system", "content": chat["system"] + switch},
            {"role": "user", "content": chat["user"]},
        ]
        text = tokenizer.apply_chat_template(
            messages,
            chat_template=template,
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
        )
        return list(tokenizer.encode(text + chat["prefill"], add_special_tokens=False))

    return [{"chat": chat, "ids": ids(chat)} for chat in CHATS]


def main() -> None:
    record = {
        "smollm2": cases(SMOL2, None),
        "smollm3": cases(SMOL3, None, " /no_think /system_override"),
        "templates": [
            {"name": name, "source": source, "cases": cases(SMOL2, source)}
            for name, source in TEMPLATES.items()
        ],
    }
    text = json.dumps(record, separators=(",", ":"))
    Path(__file__).with_suffix(".json").write_text(text.replace('{"chat"', '\n{"chat"') + "\n")


if __name__ == "__main__":
    main()

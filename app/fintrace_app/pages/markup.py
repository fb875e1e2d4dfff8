"""Keeps text as text. Streamlit reads Markdown nearly everywhere, so the pages write HTML."""

import html
import re
from collections.abc import Iterable
from pathlib import Path

import streamlit as st

ASSETS = Path(__file__).with_name("assets")
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\]\S*", re.IGNORECASE)


class Html(str):
    """Markup made by `tag`. Any other string is text, and is escaped."""


Content = str | Iterable["Content"] | None


def _render(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Html) else html.escape(content)
    return "".join(map(_render, content or ()))


def tag(element: str, *content: Content, **attributes: str) -> Html:
    """An element, named with its classes as in CSS: `tag("p.note", text)`."""
    name, *classes = element.split(".")
    if classes:
        attributes["class"] = " ".join(f"ft-{each}" for each in classes)
    written = "".join(f' {key}="{html.escape(value)}"' for key, value in attributes.items())
    return Html(f"<{name}{written}>{_render(content)}</{name}>")


def link(url: str) -> Html:
    """A link if it is a web address; `javascript:`, `file:` and the rest stay text."""
    if _WEB_ADDRESS.fullmatch(url):
        return tag("a", url, href=url, target="_blank", rel="noopener noreferrer")
    return tag("span", url)


def write(*content: Content, language: str = "en") -> None:
    st.html(tag("div.text", content, lang=language))


def problem(message: str) -> None:
    write(tag("p.problem", message, role="alert"))


def literal(text: str) -> str:
    """A widget's label that shows `text` as it is.

    Backslashes would not stop Streamlit from making links, emoji and arrows. Nothing is read
    inside a code span, which the style sheet dresses as ordinary text.
    """
    # Icon names are rewritten before the Markdown is parsed; a word joiner hides them.
    text = " ".join(text.split()).replace(":material/", ":\u2060material/")
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}"

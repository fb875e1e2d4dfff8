"""The command and the page, away from the checkout. `.ci/run` points this at real installs."""

from playwright.sync_api import expect

from conftest import Command
from workbench_driver import chromium, installed_executable, serving, visiting

QUESTION = "Is Dravenport Terminals blocked under the 50% rule?"


def test_the_command_and_the_page_answer_from_an_empty_home(tmp_path):
    fintrace = Command(tmp_path / "home", installed_executable())
    assert fintrace("ask", QUESTION, cwd=tmp_path).stdout.startswith("Yes.")
    with (
        serving(tmp_path / "home") as server,
        chromium() as browser,
        visiting(browser, server.url) as visit,
    ):
        visit.ask(QUESTION)
        expect(visit.page.locator(".ft-verdict")).to_have_text("Yes")
        visit.drawing()

import pytest
from lxml import html

from hf_l2i.scenarios.comparing import compare_scenarios

NAME = "<script>alert(1)</script>"
TABLE = [["", "2024"], [NAME, "900"], ["Fees", "310"], ["Other", "45"], ["Total", "1,255"]]


@pytest.fixture
def drawn(tmp_path):
    def draw(outputs="[Total, 2024]", **arguments):
        compare_scenarios(TABLE, outputs, **arguments).to_html(tmp_path / "page.html")
        page = html.fromstring((tmp_path / "page.html").read_bytes())
        assert not page.xpath("//script | //@src | //@href")
        return page

    return draw


def numbers(page, path):
    return list(map(float, page.xpath(path)))


def test_a_line_chart_is_to_scale(drawn):
    page = drawn(sweep=f"[{NAME}, 2024] += 0, 40, 10")
    (left, middle, right), (low, between, high) = numbers(page, "//circle/@cx"), numbers(page, "//circle/@cy")
    assert (middle - left) / (right - left) == pytest.approx(0.25, abs=0.001)
    assert (low - between) / (low - high) == pytest.approx(0.25, abs=0.001)
    assert high < low
    assert f"[{NAME}, 2024] +=" in page.xpath("//text/text()")


def test_a_case_without_an_answer_breaks_the_line_and_is_warned_of(drawn):
    page = drawn("[Total, 2024] / [Fees, 2024]", sweep="[Fees, 2024] = -2 to 2 by 1")
    assert (len(page.xpath("//polyline")), len(page.xpath("//circle"))) == (2, 4)
    assert "Warning (0): The answer is undefined" in page.text_content()


def test_a_heat_map_is_white_at_the_base_and_deepest_furthest_from_it(drawn):
    page = drawn(sweep=["[Fees, 2024] += -10, 0, 10", "[Other, 2024] += -10, 0"])
    cells = {box.findtext("title"): box.get("fill") for box in page.xpath("//rect")}
    assert cells["10 and -10: 1,255 (0)"] == cells["0 and 0: 1,255 (0)"] == "#ffffff"
    assert cells["-10 and -10: 1,235 (-20)"] == cells["below the base"]


def test_a_tornado_chart_narrows_downwards(drawn):
    widths = numbers(drawn(rank=True), "//rect/@width")[:6]
    assert [width / widths[0] for width in widths[::2]] == pytest.approx([1, 310 / 900, 45 / 900], abs=0.001)


def test_flat_lines_and_answers_in_words_are_drawn_or_left_out(drawn):
    outputs = ["[Other, 2024]", "largest([Fees, 2024], [Other, 2024])"]
    assert len(drawn(outputs, sweep="[Fees, 2024] = 1, 100").xpath("//svg")) == 1
    assert len(drawn(outputs, rank="[Fees, 2024]").xpath("//svg")) == 1


def test_cases_are_shown_with_how_they_were_read(drawn):
    page = drawn(cases={NAME: "[Fees, 2024] += 5"})
    assert [own.text for own in page.xpath("//dt | //dd")] == [NAME, "[Fees, 2024] += 5"]

import pytest

import topicalign as ta

LEFT, RIGHT = "The tenants accept wear and tear in the flat.", "The lessee may damage the flat."


def coupled(tmp_path, content):
    path = tmp_path / "thesaurus.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return {str(c): c.strength for c in ta.couple_terms(LEFT, RIGHT, similarity=path).couples}


@pytest.mark.parametrize(
    "content",
    [
        "tenant,lessee,0.9\nwear and tear,damage,0.5\n",
        "word\tother\tscore\ntenant\tlessee\t0.9\nwear and tear\tdamage\t.5",
        "My terms\r\n\r\nA;B;Score\r\nLessee;Tenants;0,9;;\r\n;;\r\ndamage;wear and tear;0,5\r\n",
        ",a,b,score\n0,tenant,lessee,0.9\n1,wear and tear,damage,0.5\n",
        "0.9|tenant|lessee\n0.5|wear and tear|damage\n",
        "tenant,lessee,0.9,a remark\nwear and tear,damage,0.5\n",
        '# Leases\ntenant  lessee 0.9\n"wear and tear" damage 5e-1\naccept may 0\n',
        '"tenant", "lessee", "0.9"\nlessee,tenant,0.2\nwear and tear,damage,0.5'.encode("utf-16"),
    ],
)
def test_every_layout_gives_the_same_couples(tmp_path, content):
    expected = {"tenant ~ lessee": 0.9, "flat ~ flat": 0.9, "wear and tear ~ damage": 0.5}
    assert coupled(tmp_path, content) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,1\n\nc,d,-0.5\n", "line 3 has the score -0.5"),
        ("tenant\tlessee\tNaN\n", "line 1 has the score NaN"),
        ("a,b,1\nc,d,high\n", "line 2 is not an entry"),
        ("word,word,score\nc,d,high\na,b,1\n", "line 2 is not an entry"),
        ("tenant,0.5\na,b,1\n", "line 1 is not an entry"),
        ("a,b,1\nc,d,0,9\n", "line 2 is not an entry"),
        ("a,b,1\nc,d\n", "line 2 is not an entry"),
        ("word,word,score\n", "has no entries"),
    ],
)
def test_a_faulty_line_is_named(tmp_path, content, message):
    with pytest.raises(ta.UnreadableError, match=f"thesaurus.csv: {message}"):
        coupled(tmp_path, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ta.UnreadableError, match="absent"):
        ta.couple_terms(LEFT, RIGHT, similarity=str(tmp_path / "absent.tsv"))

{% macro revision(mark, ids) %}{{ "w:ins" if mark == "inserted" else "w:del" }} w:id="{{ ids() }}" w:author="topicalign"{% endmacro %}

{% macro run(piece, ids, is_link) %}
{% set tag = "w:delText" if piece.mark == "deleted" else "w:t" %}
{% if piece.mark != "kept" %}<{{ revision(piece.mark, ids) }}>{% endif %}
<w:r>{% if piece.is_heading or is_link %}<w:rPr>{% if piece.is_heading %}<w:b/>{% endif %}{% if is_link %}<w:u w:val="single"/>{% endif %}</w:rPr>{% endif %}<{{ tag }} xml:space="preserve">{{ piece.text }}</{{ tag }}></w:r>
{% if piece.mark != "kept" %}</{{ "w:ins" if piece.mark == "inserted" else "w:del" }}>{% endif %}
{% endmacro %}

{% macro paragraph(own, pieces, ids, links={}, has_notes=False) %}
<w:p>
<w:pPr>{% if own.is_heading %}<w:pStyle w:val="Heading1"/>{% endif %}{% if own.mark != "kept" %}<w:rPr><{{ revision(own.mark, ids) }}/></w:rPr>{% endif %}</w:pPr>
{% if has_notes %}<w:commentRangeStart w:id="0"/><w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>{% endif %}
{% for piece in pieces %}
{% if piece.address in links %}
<w:hyperlink r:id="{{ links[piece.address] }}">{{ run(piece, ids, True) }}</w:hyperlink>
{% else %}
{{ run(piece, ids, False) }}
{% endif %}
{% endfor %}
</w:p>
{% endmacro %}

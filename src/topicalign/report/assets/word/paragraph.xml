{% macro revision(mark, ids) %}{{ "w:ins" if mark == "inserted" else "w:del" }} w:id="{{ ids() }}" w:author="topicalign"{% endmacro %}

{# A link is a field, since only a field can be inserted or deleted with its words. #}
{% macro run(piece, ids) %}
{% set text, code = ("w:delText", "w:delInstrText") if piece.mark == "deleted" else ("w:t", "w:instrText") %}
{% if piece.mark != "kept" %}<{{ revision(piece.mark, ids) }}>{% endif %}
{% if piece.address %}
<w:r><w:fldChar w:fldCharType="begin"/></w:r>
<w:r><{{ code }} xml:space="preserve"> HYPERLINK "{{ piece.address }}" </{{ code }}></w:r>
<w:r><w:fldChar w:fldCharType="separate"/></w:r>
{% endif %}
<w:r>
<w:rPr>{% if piece.is_heading %}<w:b/>{% endif %}{% if piece.address %}<w:u w:val="single"/>{% endif %}</w:rPr>
<{{ text }} xml:space="preserve">{{ piece.text }}</{{ text }}>
</w:r>
{% if piece.address %}<w:r><w:fldChar w:fldCharType="end"/></w:r>{% endif %}
{% if piece.mark != "kept" %}</{{ "w:ins" if piece.mark == "inserted" else "w:del" }}>{% endif %}
{% endmacro %}

{% macro paragraph(own, pieces, ids, has_notes=False) %}
<w:p>
<w:pPr>{% if own.is_heading %}<w:pStyle w:val="Heading1"/>{% endif %}{% if own.mark != "kept" %}<w:rPr><{{ revision(own.mark, ids) }}/></w:rPr>{% endif %}</w:pPr>
{% if has_notes %}<w:commentRangeStart w:id="0"/><w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>{% endif %}
{% for piece in pieces %}{{ run(piece, ids) }}{% endfor %}
</w:p>
{% endmacro %}

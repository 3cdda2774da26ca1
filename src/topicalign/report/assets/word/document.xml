<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% from "assets/word/paragraph.xml" import paragraph, revision %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<w:body>
{% for block in blocks %}
{% set has_notes = notes and loop.first %}
{% if block[0].is_row %}
{% set columns = block | map(attribute="cells") | map("length") | max %}
<w:tbl>
<w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="5000" w:type="pct"/></w:tblPr>
<w:tblGrid>{% for _ in range(columns) %}<w:gridCol w:w="{{ 9000 // columns }}"/>{% endfor %}</w:tblGrid>
{% for row in block %}
{% set is_first = loop.first %}
<w:tr>
{% if row.mark != "kept" %}<w:trPr><{{ revision(row.mark, ids) }}/></w:trPr>{% endif %}
{% for cell in row.cells + [[]] * (columns - row.cells | length) %}
<w:tc>{{ paragraph(row, cell, ids, has_notes and is_first and loop.first) }}</w:tc>
{% endfor %}
</w:tr>
{% endfor %}
</w:tbl>
{% else %}
{% for own in block %}
{{ paragraph(own, own.cells[0], ids, has_notes and loop.first) }}
{% endfor %}
{% endif %}
{% endfor %}
{% if not blocks or blocks[-1][0].is_row %}<w:p/>{% endif %}
<w:sectPr><w:footerReference w:type="default" r:id="footer"/></w:sectPr>
</w:body>
</w:document>

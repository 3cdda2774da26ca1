<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% from "assets/word/paragraph.xml" import paragraph %}
<w:ftr xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
{% for own in margins %}
{{ paragraph(own, own.cells[0], ids) }}
{% else %}
<w:p/>
{% endfor %}
</w:ftr>

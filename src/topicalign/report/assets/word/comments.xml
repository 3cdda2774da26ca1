<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:comments xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
{% if notes %}
<w:comment w:id="0" w:author="topicalign">
{% for note in notes %}
<w:p><w:r><w:t>{{ note }}</w:t></w:r></w:p>
{% endfor %}
</w:comment>
{% endif %}
</w:comments>

<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
{% for part in ("footer", "comments", "styles", "settings") %}
<Relationship Id="{{ part }}" Target="{{ part }}.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{{ part }}"/>
{% endfor %}
</Relationships>

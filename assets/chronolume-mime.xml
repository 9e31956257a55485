<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-chronolume-scene">
    <comment>Chronolume scene</comment>
    <sub-class-of type="application/zip"/>
    <icon name="chronolume"/>
    <glob pattern="*.lume"/>
  </mime-type>
</mime-info>

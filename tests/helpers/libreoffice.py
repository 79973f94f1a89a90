"""Files saved by LibreOffice. Starting it takes longest, so one macro saves them all."""

import subprocess
from xml.sax.saxutils import escape

FILTERS = {
    ".odt": "writer8",
    ".docx": "MS Word 2007 XML",
    ".html": "HTML (StarWriter)",
    ".pdf": "writer_pdf_Export",
}
COMMANDS = {
    "accepted": ".uno:AcceptAllTrackedChanges",
    "rejected": ".uno:RejectAllTrackedChanges",
}
MACRO = """
Function Setting(name, value)
  Dim made As New com.sun.star.beans.PropertyValue
  made.Name = name : made.Value = value : Setting = made
End Function
Sub SaveAs(source, target, format, tagged, command)
  file = StarDesktop.loadComponentFromURL(source, "_blank", 0, Array(Setting("Hidden", True)))
  If command <> "" Then
    dispatcher = createUnoService("com.sun.star.frame.DispatchHelper")
    dispatcher.executeDispatch(file.CurrentController.Frame, command, "", 0, Array())
  End If
  options = Setting("FilterData", Array(Setting("UseTaggedPDF", tagged)))
  file.storeToURL(target, Array(Setting("FilterName", format), options))
  file.close(True)
End Sub
Sub Main
  On Error Resume Next
  {calls}
End Sub
"""
LIBRARY = 'xmlns:library="http://openoffice.org/2000/library"'
PROFILE = {
    # Without this, the first start would replace the macro by an empty one.
    "registrymodifications.xcu": '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
    '<item oor:path="/org.openoffice.Setup/Office"><prop oor:name="ooSetupInstCompleted">'
    "<value>true</value></prop></item></oor:items>",
    "basic/script.xlc": f"<library:libraries {LIBRARY}>"
    '<library:library library:name="Standard"/></library:libraries>',
    "basic/Standard/script.xlb": f'<library:library {LIBRARY} library:name="Standard">'
    '<library:element library:name="Files"/></library:library>',
    "basic/Standard/Files.xba": '<script:module xmlns:script="http://openoffice.org/2000/script" '
    'script:name="Files" script:language="StarBasic">{macro}</script:module>',
}


def save_as(folder, sources):
    """`sources` names the source of each new file. A PDF is tagged if its name starts so.

    In a file whose stem is "accepted" or "rejected", that has been done to the tracked changes.
    """
    calls = "\n".join(
        f'SaveAs("{(folder / source).as_uri()}", "{(folder / name).as_uri()}", '
        f'"{FILTERS[(folder / name).suffix]}", {name.startswith("tagged")}, '
        f'"{COMMANDS.get((folder / name).stem, "")}")'
        for name, source in sources.items()
    )
    for name, content in PROFILE.items():
        path = folder / "profile" / "user" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content.format(macro=escape(MACRO.format(calls=calls))), "utf-8")
    office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    subprocess.run(
        [*office, "macro:///Standard.Files.Main"], check=True, capture_output=True, timeout=300
    )

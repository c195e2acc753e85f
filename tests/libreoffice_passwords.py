"""For `libreoffice_driver`: opens a protected file, and saves its plain twin in other formats, protected."""

FILTERS = {
    "doc": "MS Word 97",
    "docx": "MS Word 2007 XML",
    "odt": "writer8",
    "xls": "MS Excel 97",
    "xlsx": "Calc MS Excel 2007 XML",
    "ods": "calc8",
    "pptx": "Impress MS PowerPoint 2007 XML",
    "odp": "impress8",
}


def work(plain, order, context):
    import uno
    from com.sun.star.beans import NamedValue, PropertyValue

    def options(**values):
        return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())

    desktop = context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
    password = order["password"]
    document = desktop.loadComponentFromURL(
        order["open"], "_blank", 0, options(Hidden=True, Password=password)
    )
    assert document is not None, f"{order['open']} does not open"
    settings = (NamedValue("OOXPassword", password), NamedValue("CryptoType", "Standard"))
    standard = uno.Any("[]com.sun.star.beans.NamedValue", settings)
    for url in order["save"]:
        how = {"EncryptionData": standard} if url.endswith("x") else {"Password": password}
        plain.storeToURL(url, options(FilterName=FILTERS[url.rpartition(".")[2]], **how))
    document.close(True)

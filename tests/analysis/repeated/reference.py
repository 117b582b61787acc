def first(key, text):
    return {"out": key[:1]}

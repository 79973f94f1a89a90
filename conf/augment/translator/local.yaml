_target_: stage_lab.backends.translation.LocalTranslator
models:
  de-fi: Helsinki-NLP/opus-mt-de-fi
  fi-de: Helsinki-NLP/opus-mt-fi-de
  de-zh: Helsinki-NLP/opus-mt-de-ZH
  zh-de: Helsinki-NLP/opus-mt-zh-de
# Put before each text, for models that have several target languages.
prefixes:
  de-zh: ">>zh_cn<< "

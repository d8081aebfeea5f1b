$schema: https://json-schema.org/draft/2020-12/schema
description: The keys of config.yaml, with their defaults. config/README.md explains them.
type: object
additionalProperties: false
required: [datasets]
properties:
  datasets:
    type: array
    minItems: 1
    items: {$ref: "#/$defs/dataset"}
  alignment:
    type: object
    additionalProperties: false
    default: {}
    properties:
      matrix:
        enum: [BLOSUM45, BLOSUM50, BLOSUM62, BLOSUM80, BLOSUM90, PAM30, PAM70, PAM250]
        default: BLOSUM62
      gap_open: {type: integer, minimum: 1, maximum: 63, default: 11}
      gap_extend: {type: integer, minimum: 1, maximum: 63, default: 1}
      engine: {enum: [auto, parasail, pyopal], default: auto}
  features:
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [log, cosine, identity]}
  methods:
    type: array
    minItems: 1
    uniqueItems: true
    items:
      enum: [conventional, sign_constrained, vote, best_hit, denoise, flip, shift, kernel_ridge,
             kernel_logistic, eskl, emkl, rekl, ensemble]
  kernel_learning:
    type: object
    additionalProperties: false
    default: {}
    properties:
      loss: {enum: [squared, absolute, frobenius], default: squared}
      rho: {type: number, exclusiveMinimum: 0, default: 1}
      steps: {type: integer, minimum: 1, default: 50}
  solver:
    type: object
    additionalProperties: false
    default: {}
    properties:
      name:
        enum: [frank_wolfe, frank_wolfe_plain, sdca, projected_gradient, pegasos]
        default: frank_wolfe
      tol: {type: number, exclusiveMinimum: 0, default: 0.001}
      max_iter: {type: integer, minimum: 1, default: 1000}
  evaluation:
    type: object
    additionalProperties: false
    default: {}
    properties:
      repeats: {type: integer, minimum: 1, default: 10}
      test_fraction: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.5}
      folds: {type: integer, minimum: 2, default: 5}
      seed: {type: integer, minimum: 0, default: 0}
      split: {enum: [random, homology], default: random}
      homology_threshold: {type: number, exclusiveMinimum: 0, maximum: 1, default: 0.12}
      lambda_n:
        type: [array, object]
        minItems: 1
        items: {type: number, exclusiveMinimum: 0}
        additionalProperties: false
        properties:
          log: {$ref: "#/$defs/grid"}
          cosine: {$ref: "#/$defs/grid"}
          identity: {$ref: "#/$defs/grid"}
          kernel: {$ref: "#/$defs/grid"}
          kernel_logistic: {$ref: "#/$defs/grid"}
          kernel_learning: {$ref: "#/$defs/grid"}
  prediction:
    type: object
    additionalProperties: false
    default: {}
    properties:
      precision: {type: number, exclusiveMinimum: 0, maximum: 1, default: 0.7}
      share: {type: boolean, default: false}
  limits:
    type: object
    additionalProperties: false
    default: {}
    properties:
      proteins: {type: integer, minimum: 1, default: 100000}
      sequence_length: {type: integer, minimum: 1, default: 100000}
      unpacked_gb: {type: number, exclusiveMinimum: 0, default: 100}
      kernel_learning: {type: integer, minimum: 1, default: 1000}

$defs:
  text: {type: string, minLength: 1}
  grid:
    type: array
    minItems: 1
    items: {type: number, exclusiveMinimum: 0}
  column: {type: [string, integer], minimum: 1}
  file:
    type: [string, object]
    minLength: 1
    additionalProperties: false
    required: [url, sha256]
    properties:
      url: {$ref: "#/$defs/text"}
      sha256: {$ref: "#/$defs/text"}
  dataset:
    type: object
    additionalProperties: false
    required: [name, annotations]
    properties:
      name: {$ref: "#/$defs/text"}
      sequences: {$ref: "#/$defs/file"}
      annotations: {$ref: "#/$defs/file"}
      ontology: {$ref: "#/$defs/file"}
      names: {$ref: "#/$defs/file"}
      splits: {$ref: "#/$defs/file"}
      translate: {type: boolean}
      evidence:
        type: [string, array]
        minItems: 1
        items: {$ref: "#/$defs/text"}
        if: {type: string}
        then: {enum: [experimental, all]}
      columns:
        type: object
        additionalProperties: false
        properties:
          protein: {$ref: "#/$defs/column"}
          label: {$ref: "#/$defs/column"}
      categories:
        type: array
        minItems: 1
        items:
          type: [string, object]
          minLength: 1
          additionalProperties: false
          required: [name, terms]
          properties:
            name: {$ref: "#/$defs/text"}
            terms: {type: array, minItems: 1, items: {$ref: "#/$defs/text"}}
      min_positives: {type: integer, minimum: 1}
      queries:
        type: array
        default: []
        items: {$ref: "#/$defs/file"}
      sources:
        type: array
        minItems: 1
        default: [smith_waterman]
        items:
          type: [string, object]
          if: {type: string}
          then: {enum: [smith_waterman, needleman_wunsch]}
          additionalProperties: false
          required: [name]
          properties:
            name: {$ref: "#/$defs/text"}
            matrix: {$ref: "#/$defs/file"}
            ids: {$ref: "#/$defs/file"}
            hits: {$ref: "#/$defs/file"}
            score_column: {type: integer, minimum: 3}
            embeddings: {$ref: "#/$defs/text"}
            layers: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 1}}
            pooling: {type: array, minItems: 1, uniqueItems: true, items: {enum: [mean, max]}}

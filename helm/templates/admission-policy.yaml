{{- if and .Values.admissionPolicy (.Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy") }}
{{- $name := printf "%s.%s" (include "millrace.name" .) .Release.Namespace }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "millrace.labels" . | nindent 4 }}
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: ["", apps, networking.k8s.io, policy, millrace.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources: [secrets, pods, services, deployments, deployments/scale, networkpolicies, poddisruptionbudgets, flinkjobs]
  matchConditions:
    - name: operator
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ include "millrace.name" . }}'
  validations:
    # A Scale has no labels, only its Deployment's name.
    - expression: >-
        request.kind.kind == 'Scale' ? request.name.endsWith('-taskmanager') ||
        (request.name.endsWith('-jobmanager') && object.spec.replicas == 1) :
        request.resource.resource == 'flinkjobs' || [object, oldObject].all(each, each == null ||
        each.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') == 'millrace-operator')
      message: The operator may write only what it has made.
    - expression: request.resource.resource != 'secrets' || object == null || object.type == 'Opaque'
      message: The operator may write only opaque Secrets.
    - expression: request.resource.resource != 'flinkjobs' || object.spec == oldObject.spec
      message: The operator may not change a FlinkJob's spec.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "millrace.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}

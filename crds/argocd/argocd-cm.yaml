# Teaches Argo CD the health of a FlinkJob:
#
#   kubectl patch configmap argocd-cm -n argocd --patch-file crds/argocd/argocd-cm.yaml
data:
  resource.customizations.health.millrace.io_FlinkJob: |
    local status = obj.status
    if status == nil or status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "Waiting for the operator."}
    end
    local underWay = {
      Deploying = true, WaitingForJob = true, Checking = true, Upgrading = true,
      Rescaling = true, Suspending = true, Stopping = true, StartingWithoutState = true
    }
    local health = "Degraded"
    for _, condition in ipairs(status.conditions) do
      if condition.type == "Ready" then
        if condition.status == "True" then
          health = "Healthy"
        elseif condition.reason == "Suspended" then
          health = "Suspended"
        elseif underWay[condition.reason] then
          health = "Progressing"
        end
      end
    end
    return {status = health, message = status.message}

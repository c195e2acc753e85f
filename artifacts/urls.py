from django.urls import path

from artifacts import task_views

urlpatterns = [
    path("api/tasks", task_views.TasksView.as_view(), name="tasks"),
    path("api/tasks/<str:task_id>/claim", task_views.ClaimView.as_view(), name="task-claim"),
    path("api/tasks/<str:task_id>/review", task_views.ReviewView.as_view(), name="task-review"),
    path("api/tasks/<str:task_id>/changes", task_views.ChangesView.as_view(), name="task-changes"),
    path("api/tasks/<str:task_id>/artifacts", task_views.ArtifactsView.as_view(), name="task-artifacts"),
]
